"""A small ontology and a small corpus in CRAFT's layout, made up for the tests."""

import json
import random
import zipfile

ONTOLOGY = """\
format-version: 1.2

[Term]
id: T:part
name: cell part
namespace: parts

[Term]
id: T:organelle
name: organelle
namespace: parts
is_a: T:part

[Term]
id: T:nucleus
name: nucleus
namespace: parts
alt_id: T:karyon
is_a: T:organelle ! organelle

[Term]
id: T:vacuole
name: vacuole
namespace: parts
is_a: T:organelle

[Term]
id: T:membrane
name: plasma membrane
namespace: parts
is_a: T:part

[Term]
id: T:process
name: process
namespace: processes

[Term]
id: T:division
name: cell division
namespace: processes
is_a: T:process
"""

PHRASES = {
    "nucleus": ("PARTS", "T:nucleus"),
    "vacuole": ("PARTS", "T:vacuole"),
    "organelle": ("PARTS", "T:organelle"),
    "plasma membrane": ("PARTS", "T:membrane"),
    "cell division": ("PROCESSES", "T:division"),
}
FRAMES = ["The {} was studied.", "We saw that the {} changed.", "No β signal marked the {} here."]
ARTICLES = {"train": ["1", "2", "3"], "dev": ["4"], "test": ["5", "6"]}

SMALL_CONFIG = """\
[network]
word_size = 16
character_size = 8
character_units = 8
units = 16
spatial_dropout = 0.1

[training]
epochs = 8
batch_size = 8
learning_rate = 0.03
untagged_share = 1.0
"""
# Without the character GRU, which takes most of the time to compile.
WORDS_CONFIG = f"[inputs]\ncharacters = false\n{SMALL_CONFIG}"


def knowtator(mentions):
    """XML for pairs of an id and its spans."""
    body = ""
    for number, (id, spans) in enumerate(mentions):
        body += f'<annotation><mention id="m{number}"/>'
        body += "".join(f'<span start="{start}" end="{end}"/>' for start, end in spans)
        body += "<spannedText>unused</spannedText></annotation>\n"
        body += f'<classMention id="m{number}"><mentionClass id="{id}">x</mentionClass>'
        body += "</classMention>\n"
    return f'<?xml version="1.0" encoding="UTF-8"?>\n<annotations>\n{body}</annotations>\n'


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())
    return path


def write_lines(path, records):
    return write(path, "".join(json.dumps(record) + "\n" for record in records))


def read_lines(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def annotation_file(root, name, article):
    return root / f"concept-annotation/{name}/{name}/knowtator/{article}.txt.knowtator.xml"


def make_craft(root):
    chance = random.Random(0)
    for part, articles in ARTICLES.items():
        write(root / f"articles/ids/craft-ids-{part}.txt", "\n".join(articles))
        for article in articles:
            text, mentions = "Results\n\n", {"PARTS": [], "PROCESSES": []}
            for phrase in [*PHRASES, "buffer", "mouse"] * 6:
                before, after = chance.choice(FRAMES).split("{}")
                start = len(text + before)
                text += f"{before}{phrase}{after} "
                if phrase in PHRASES:
                    name, id = PHRASES[phrase]
                    mentions[name].append((id, [(start, start + len(phrase))]))
            write(root / f"articles/txt/{article}.txt", text)
            for name, found in mentions.items():
                write(annotation_file(root, name, article), knowtator(found))
    for name in ("PARTS", "PROCESSES"):
        with zipfile.ZipFile(root / f"concept-annotation/{name}/{name}/T.obo.zip", "w") as archive:
            archive.writestr(zipfile.ZipInfo("T.obo"), ONTOLOGY)
    return root
