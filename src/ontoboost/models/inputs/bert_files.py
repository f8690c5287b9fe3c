"""Finding the files of a Hugging Face model, in a folder or by its name."""

import logging
import re
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from pydantic import AliasChoices, BaseModel, Field, PositiveInt

from ontoboost.errors import FileError, OntoboostError, require

# In order of preference.
_TOKENISERS = ("tokenizer.json", "vocab.txt")
_WEIGHTS = ("model.safetensors", "onnx/model.onnx", "model.onnx", "pytorch_model.bin")
_CONFIG, _CASE = "config.json", "tokenizer_config.json"
_HUB_NAME = re.compile(r"\w[\w.-]*(/\w[\w.-]*)?", re.ASCII)
_LIKE_ROBERTA = ("roberta", "xlm-roberta", "camembert")

log = logging.getLogger(__name__)


class BertConfig(BaseModel):
    model_type: str = "bert"
    hidden_size: PositiveInt = Field(validation_alias=AliasChoices("hidden_size", "dim"))
    num_hidden_layers: PositiveInt = Field(
        validation_alias=AliasChoices("num_hidden_layers", "n_layers")
    )
    num_attention_heads: PositiveInt = Field(
        validation_alias=AliasChoices("num_attention_heads", "n_heads")
    )
    hidden_act: str = Field("gelu", validation_alias=AliasChoices("hidden_act", "activation"))
    max_position_embeddings: int = Field(512, ge=16)
    position_embedding_type: str = "absolute"
    layer_norm_eps: float = 1e-12
    pad_token_id: int | None = None

    @property
    def first_position(self) -> int:
        return (
            (1 if self.pad_token_id is None else self.pad_token_id) + 1
            if self.model_type in _LIKE_ROBERTA
            else 0
        )

    @property
    def is_plain(self) -> bool:
        """Whether its layers are BERT's own, so that we can run it from its weights."""
        return self.model_type in ("bert", "distilbert", "electra", *_LIKE_ROBERTA) and (
            self.hidden_act,
            self.position_embedding_type,
        ) == ("gelu", "absolute")


def is_hub_name(source: str) -> bool:
    return _HUB_NAME.fullmatch(source) is not None


def bert_files(folder: Path) -> list[Path]:
    """The config, the weights and the tokeniser's files."""
    present = {n for n in (_CONFIG, _CASE, *_TOKENISERS, *_WEIGHTS) if (folder / n).is_file()}
    return [folder / name for name in _needed(present, folder)]


def _needed(present: Collection[str], source: object) -> list[str]:
    names = []
    for choices in ((_CONFIG,), _WEIGHTS, _TOKENISERS):
        names += [name for name in choices if name in present][:1] or [""]
        if not names[-1]:
            cause = f"has no {' or '.join(choices)}"
            raise FileError(source, f"{cause}. Give a BERT-family model's name or folder.")
    return [*names, _CASE] if names[-1] == "vocab.txt" and _CASE in present else names


def hub_folders(name: str) -> list[Path]:
    """The whole copies of a model that Hugging Face's cache holds. The network is not used."""
    require("huggingface_hub", "A BERT-family encoder", "encoders")
    from huggingface_hub import constants

    snapshots = Path(constants.HF_HUB_CACHE, f"models--{name.replace('/', '--')}", "snapshots")
    folders = []
    for folder in sorted(snapshots.glob("*"), key=lambda path: -path.stat().st_mtime):
        with suppress(FileError):
            bert_files(folder)
            folders.append(folder)
    return folders


def download_from_hub(name: str) -> Path:
    from huggingface_hub import list_repo_files, snapshot_download

    log.info("Downloading %s from Hugging Face.", name)
    try:
        wanted = _needed(list_repo_files(name), name)
        return Path(snapshot_download(name, allow_patterns=wanted))
    except OntoboostError:
        raise
    except Exception as error:  # the client's errors share no base with its HTTP library's
        cause = str(error).strip().partition("\n")[0]
        raise OntoboostError(
            f"'{name}' is no folder here, and Hugging Face did not give it ({cause}). "
            "Check encoder.source."
        ) from None
