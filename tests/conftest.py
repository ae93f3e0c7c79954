import os
from pathlib import Path

import pytest
import toy
from commands import ROOT, formality, train, write
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
os.environ["OMP_NUM_THREADS"] = "1"  # tiny models gain nothing from more, and results then repeat


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    os.environ["FORMALITY_CACHE"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(scope="session")
def corpus():
    def find(name):
        folder = Path(os.environ.get("FORMALITY_DATA", ROOT.parent / "shared" / "data")) / name
        if not folder.is_dir():
            pytest.skip(f"no {folder}; set FORMALITY_DATA to the folder that holds {name}")
        return folder

    return find


@pytest.fixture(scope="session")
def data(tmp_path_factory):
    return toy.prepare(tmp_path_factory.mktemp("toy"), ["pairs", "labelled"])


@pytest.fixture(scope="session")
def classifier(data, tmp_path_factory):
    return train(data, tmp_path_factory.mktemp("classifier"), toy.CNN, "--max-update 80")


@pytest.fixture(scope="session")
def copier(data, tmp_path_factory):
    """It copies, whatever style it is asked for; a change of style is only its second choice."""
    folder = tmp_path_factory.mktemp("copier")
    casual, polite = (toy.sentences("train", style) for style in ("casual", "polite"))
    first, second = (
        write(folder / "a", casual + polite + casual[:150]),
        write(folder / "b", casual + polite + polite[:150]),
    )
    formality("prepare", "--out", folder / "data", "--subwords", data, "--pairs", f"casual={first}", f"polite={second}")
    return train(folder / "data", folder, toy.HYBRID, toy.only("translation"), toy.steps(200))


@pytest.fixture(scope="session")
def rewriter(data, tmp_path_factory):
    """It has learned from pairs."""
    return train(data, tmp_path_factory.mktemp("rewriter"), toy.HYBRID, toy.only("translation"), toy.steps(200))


@pytest.fixture(scope="session")
def model_folder(data, rewriter, classifier, tmp_path_factory):
    out = tmp_path_factory.mktemp("export") / "model"
    formality("export", "--data", data, "--checkpoint", rewriter, "--style-classifier", classifier, "--out", out)
    return out


@pytest.fixture(scope="session")
def bitext(tmp_path_factory):
    """Translations, in three styles."""
    flags = ["--language", "toy"]
    return toy.prepare(tmp_path_factory.mktemp("bitext"), ["translations"], *flags, styles=tuple(toy.ENDINGS))


@pytest.fixture(scope="session")
def joint(bitext, tmp_path_factory):
    return train(bitext, tmp_path_factory.mktemp("joint"), toy.RECON, f"--criterion joint_formality {toy.steps(250)}")


@pytest.fixture(scope="session")
def pretrained(tmp_path_factory):
    """Makes tiny random models in the layout of a hub's, so that no test needs a download."""
    import torch
    import transformers
    from tokenizers import Tokenizer, models, pre_tokenizers

    vocabulary = {
        word: index for index, word in enumerate(["<pad>", "<s>", "<unk>", *toy.NOUNS, *toy.ENDINGS.values()])
    }
    backend = Tokenizer(models.WordLevel(vocabulary, "<unk>"))
    backend.pre_tokenizer = pre_tokenizers.Whitespace()

    def make(kind, **config):
        folder = tmp_path_factory.mktemp(kind)
        torch.manual_seed(0)
        model = getattr(transformers, kind)
        model(model.config_class(vocab_size=len(vocabulary), **config)).save_pretrained(folder)
        special = {"pad_token": "<pad>", "bos_token": "<s>", "unk_token": "<unk>"}
        transformers.PreTrainedTokenizerFast(tokenizer_object=backend, **special).save_pretrained(folder)
        return folder

    return make
