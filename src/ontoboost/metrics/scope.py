"""Which predicted concepts an annotation set answers for."""

from collections.abc import Iterable

from ontoboost.ontology import Ontology


class SetScope:
    """An annotation set's ontology, less the branches that the set does not annotate.

    GO_BP and GO_CC share one ontology file, and a cell component is no error of GO_BP. A concept
    is in another branch if the set's own concepts share neither a namespace nor an ancestor
    with it.
    """

    def __init__(self, ontology: Ontology, annotated: Iterable[str]) -> None:
        self.ontology = ontology
        own = {id for id in annotated if ontology.knows(id)}
        self._namespaces = {ontology.term_for(id).namespace for id in own}
        self._ancestors = {ancestor for id in own for ancestor in ontology.subsumers(id)}

    def __contains__(self, id: object) -> bool:
        return (
            isinstance(id, str)
            and self.ontology.knows(id)
            and (
                not self._namespaces
                or self.ontology.term_for(id).namespace in self._namespaces
                or not self._ancestors.isdisjoint(self.ontology.subsumers(id))
            )
        )
