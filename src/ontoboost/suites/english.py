"""The English that variants are made from. A word that is not listed is left as it is."""

import re
from functools import lru_cache


def _pairs(text: str) -> dict[str, str]:
    return dict(pair.split(":") for pair in text.split())


def _words(text: str) -> set[str]:
    return set(text.split())


PREPOSITIONS = _words(
    "of in to by from with via during into at on for through across within between involved "
    "against along onto without upon"
)
FUNCTION_WORDS = PREPOSITIONS | {"and", "or", "the", "a", "an", "as", "that", "not", "other"}

IRREGULAR_PLURALS = _pairs(
    "nucleus:nuclei nucleolus:nucleoli mitochondrion:mitochondria cilium:cilia flagellum:flagella "
    "microvillus:microvilli pilus:pili locus:loci focus:foci stimulus:stimuli matrix:matrices "
    "cortex:cortices lamina:laminae cisterna:cisternae crista:cristae caveola:caveolae "
    "filopodium:filopodia lamellipodium:lamellipodia pseudopodium:pseudopodia septum:septa "
    "stereocilium:stereocilia axis:axes ganglion:ganglia epithelium:epithelia hypha:hyphae "
    "plasmodesma:plasmodesmata spermatozoon:spermatozoa spermatogonium:spermatogonia "
    "vertebra:vertebrae phalanx:phalanges tooth:teeth foot:feet bacterium:bacteria"
)
_COUNTABLE = _words(
    "complex membrane vesicle vacuole granule body particle filament fiber fibril tubule channel "
    "junction synapse organelle envelope ring pore cell neuron axon dendrite spine protein "
    "subunit domain region site pathway response process cycle checkpoint gene element sequence "
    "motif exon intron codon transcript repeat variant chain layer plate cap coat wall spindle "
    "compartment projection network bundle trimer dimer system enzyme acid ion molecule bone "
    "muscle gland vessel artery vein nerve duct valve tissue organ disease disorder syndrome "
    "anomaly abnormality defect lesion tumor reaction macrophage plastid chloroplast centriole "
    "receptor factor promoter enhancer inhibitor transporter precursor progenitor"
)
_COUNTABLE_ENDING = re.compile(
    r"[a-z]{3,}(?:some|cyte|blast|clast|tubule|filament|phore|fibril|neuron)"
)

ADJECTIVES = _pairs(
    "nucleus:nuclear nucleolus:nucleolar mitochondrion:mitochondrial cytoplasm:cytoplasmic "
    "cytosol:cytosolic cytoskeleton:cytoskeletal chromosome:chromosomal ribosome:ribosomal "
    "lysosome:lysosomal endosome:endosomal peroxisome:peroxisomal centrosome:centrosomal "
    "proteasome:proteasomal acrosome:acrosomal vacuole:vacuolar vesicle:vesicular cilium:ciliary "
    "flagellum:flagellar telomere:telomeric centromere:centromeric synapse:synaptic axon:axonal "
    "dendrite:dendritic neuron:neuronal cell:cellular embryo:embryonic epithelium:epithelial "
    "endothelium:endothelial epidermis:epidermal mesoderm:mesodermal endoderm:endodermal "
    "ectoderm:ectodermal mesenchyme:mesenchymal retina:retinal cornea:corneal placenta:placental "
    "pancreas:pancreatic intestine:intestinal cerebellum:cerebellar hippocampus:hippocampal "
    "thymus:thymic gonad:gonadal ovary:ovarian uterus:uterine cochlea:cochlear trachea:tracheal "
    "artery:arterial aorta:aortic virus:viral axoneme:axonemal plastid:plastidial "
    "glomerulus:glomerular sarcomere:sarcomeric astrocyte:astrocytic osteoblast:osteoblastic "
    "lymphocyte:lymphocytic monocyte:monocytic"
)
GERUNDS = _pairs(
    "regulation:regulating activation:activating inhibition:inhibiting transport:transporting "
    "secretion:secreting assembly:assembling disassembly:disassembling import:importing "
    "export:exporting detection:detecting maintenance:maintaining establishment:establishing "
    "induction:inducing modulation:modulating phosphorylation:phosphorylating repair:repairing "
    "methylation:methylating production:producing degradation:degrading oxidation:oxidizing "
    "determination:determining specification:specifying suppression:suppressing release:releasing"
)
# Nouns of process, by whether what they act on takes an article.
OF_THE = {"development", "morphogenesis", "assembly", "disassembly", "formation", "maturation"}
OF_A_SUBSTANCE = _words(
    "transport secretion biosynthesis synthesis catabolism metabolism degradation production "
    "import export uptake oxidation phosphorylation methylation"
)
PROCESSES = (
    OF_THE
    | OF_A_SUBSTANCE
    | _words(
        "organization differentiation proliferation migration localization biogenesis fusion "
        "growth division transport activation maintenance regeneration adhesion"
    )
)

GREEK = _pairs(
    "alpha:\u03b1 beta:\u03b2 gamma:\u03b3 delta:\u03b4 epsilon:\u03b5 zeta:\u03b6 "
    "theta:\u03b8 kappa:\u03ba lambda:\u03bb sigma:\u03c3 omega:\u03c9"
)
ROMAN = ("I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X", "XI", "XII", "XIII")
# Nouns that authors number either way, and all those that a lone I, V or X may number. After
# another word it may be a letter: X chromosome, I band.
EITHER_WAY = _words("type class complex group phase stage grade")
NUMBERED = EITHER_WAY | _words(
    "factor photosystem meiosis prophase metaphase anaphase telophase nerve collagen myosin "
    "angiotensin layer site polymerase topoisomerase"
)
OPPOSITES = _pairs(
    "positive:negative inner:outer anterior:posterior dorsal:ventral left:right alpha:beta "
    "import:export assembly:disassembly early:late apical:basal large:small male:female "
    "biosynthetic:catabolic presynaptic:postsynaptic anterograde:retrograde mitotic:meiotic "
    "proximal:distal intrinsic:extrinsic upper:lower increased:decreased"
)
OPPOSITES |= {other: word for word, other in OPPOSITES.items()}


def plural_of(noun: str) -> str | None:
    """None for what is not known to be a countable noun.

    >>> plural_of("cilium"), plural_of("body"), plural_of("complex"), plural_of("binding")
    ('cilia', 'bodies', 'complexes', None)
    """
    if noun in IRREGULAR_PLURALS:
        return IRREGULAR_PLURALS[noun]
    if noun not in _COUNTABLE and not _COUNTABLE_ENDING.fullmatch(noun):
        return None
    if noun.endswith("y") and noun[-2] not in "aeiou":
        return f"{noun[:-1]}ies"
    return f"{noun}es" if noun.endswith(("s", "x")) else f"{noun}s"


_IRREGULAR_SINGULARS = {plural: noun for noun, plural in IRREGULAR_PLURALS.items()}


@lru_cache(2**16)
def singular_of(noun: str) -> str | None:
    guesses = (_IRREGULAR_SINGULARS.get(noun, ""), noun[:-1], noun[:-2], f"{noun[:-3]}y")
    return next((guess for guess in guesses if plural_of(guess) == noun), None)


def is_plain(words: list[str], most: int) -> bool:
    """Whether these are a few words of a compound: no function word, bracket or comma."""
    return (
        0 < len(words) <= most
        and FUNCTION_WORDS.isdisjoint(words)
        and all(word.replace("-", "").isalnum() for word in words)
    )
