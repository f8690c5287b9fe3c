"""OBO Graphs JSON."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from pydantic import BaseModel, Field

from ontoboost.errors import FileError, validating
from ontoboost.files import MB, opened
from ontoboost.ontology.properties import PART_OF, local_name, term_of
from ontoboost.ontology.term import Term

MAX_BYTES = 1024 * MB


class _Value(BaseModel):
    pred: str = ""
    val: str | float | None = ""


class _Meta(BaseModel):
    synonyms: list[_Value] = []
    values: list[_Value] = Field(default=[], alias="basicPropertyValues")
    subsets: list[str] = []
    deprecated: bool = False


class _Node(BaseModel):
    id: str
    lbl: str | None = None
    type: str | None = None
    meta: _Meta | None = None


class _Edge(BaseModel):
    sub: str
    pred: str
    obj: str


class _Definition(BaseModel):
    id: str = Field(alias="definedClassId")
    genera: list[str] = Field(default=[], alias="genusIds")


class _Graph(BaseModel):
    nodes: list[_Node] = []
    edges: list[_Edge] = []
    definitions: list[_Definition] = Field(default=[], alias="logicalDefinitionAxioms")


class _Graphs(BaseModel):
    graphs: list[_Graph]


def read_obo_graphs(path: Path) -> Iterator[Term]:
    with opened(path) as stream:
        content = stream.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise FileError(path, f"larger than {MAX_BYTES // MB} MB. Give it as OBO.")
    with validating(path, "Give an ontology in OBO Graphs JSON."):
        graphs = _Graphs.model_validate_json(content.removeprefix(b"\xef\xbb\xbf")).graphs
    for graph in graphs:
        links = defaultdict(list)
        for edge in graph.edges:
            name = local_name(edge.pred).replace(":", "_")
            if name in ("is_a", "subClassOf", *PART_OF):
                links[edge.sub].append(("part_of" if name in PART_OF else "is_a", edge.obj))
        for definition in graph.definitions:
            links[definition.id] += [("genus", genus) for genus in definition.genera]
        for node in graph.nodes:
            # A node with no type may be a class or anything that one refers to.
            if node.type == "CLASS" or (node.type is None and node.lbl):
                meta = node.meta or _Meta()
                own = [("label", node.lbl or ""), ("deprecated", str(meta.deprecated))]
                own += [(local_name(v.pred), str(v.val or "")) for v in meta.synonyms + meta.values]
                own += [("inSubset", subset) for subset in meta.subsets]
                yield term_of(node.id, own + links[node.id])
