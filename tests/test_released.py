"""What earlier releases promised. Add to this file and to released/; never remove from them."""

import inspect
import re
from operator import attrgetter
from pathlib import Path

import pytest
import toy
from commands import formality, generate, generate_log, train, write

import fairseq_formality

V1 = Path(__file__).with_name("released") / "v1"
SOURCES = ["yak hen eel cow yo", "cat fox pig eel yo"]
WRITTEN = ["yak hen cow please", "cat fox pig eel please"]  # by that tiny model, faults and all

FLAGS = {
    "label": "rule model json encoding",
    "rewrite": """to engine model beam precision diff json in-place color gec-command plain-copula keep markdown
        encoding""",
    "check": "style json plain-copula keep markdown encoding",
    "prepare": """out pairs labelled translations valid-pairs valid-labelled valid-translations test-pairs test-labelled
        test-translations unlabelled labeller min-confidence rule-pairs language split-sentences no-split-sentences
        styles subwords vocab-size max-length workers seed overwrite encoding""",
    "collect": "data gen-subset target-style base-task gec-command",
    "score": """reference source target-style target-styles judge judge-text rule annotated language-model
        paired-bootstrap language tokenize json tsv html overwrite encoding""",
    "embed": "out model checkpoint pretrained data overwrite encoding",
    "probe": "labelled test-labelled pretrained max-train encoding",
    "export": "data checkpoint style-classifier edit-policy out overwrite",
    "unpack": "model out overwrite",
}
GENERATION = """style_classifier target_style filter_nbest greedy_first filter_confidence fluency_penalty cpu_bf16
    formality_aug style_tag style_head"""
GUIDANCE = "decoding temperature_start temperature_end anneal_updates label_smoothing"
FAIRSEQ_FLAGS = {
    "hybrid_transfer transformer_hybrid hybrid_transfer": f"""{GENERATION} {GUIDANCE} translation_weight
        classifier_weight self_recon_weight cycle_weight copy_noise style_noise""",
    "formality_recon transformer_formality_aug classifier_guided": f"""{GENERATION} {GUIDANCE} formality_weight
        base_task first_leg_from""",
    "formality_recon transformer_formality_aug joint_formality": "formality_weight label_smoothing",
    "style_classification style_cnn cross_entropy": "embed_dim filter_sizes num_filters dropout",
}
PARAMETERS = {
    "label": "text rule",
    "rewrite": "text to engine model plain_copula keep markdown",
    "embed": "text model checkpoint data pretrained",
    "Rewriter": "model engine plain_copula keep beam precision greedy_first",
    "Rewriter.rewrite": "self text to markdown",
    "Rewriter.explain": "self texts to markdown",
    "Rewriter.stream": "self lines to markdown",
    "Rewrite": "source edits missed",
    "Edit": "start end replacement",
}


@pytest.mark.parametrize("command", FLAGS)
def test_the_commands_flags(command):
    assert set(FLAGS[command].split()) <= set(re.findall(r"--([a-z-]+)", formality(command, "--help").out))


@pytest.mark.parametrize("names", FAIRSEQ_FLAGS)
def test_the_fairseq_names_and_flags(names):
    from fairseq import options

    task, arch, criterion = names.split()
    given = ["data", "--user-dir", "fairseq_formality", "--task", task, "--arch", arch, "--criterion", criterion]
    parser = options.get_training_parser()
    options.parse_args_and_arch(parser, given)
    assert set(FAIRSEQ_FLAGS[names].split()) <= set(
        re.findall(r"--(\w+)", parser.format_usage().replace("-", "_").replace("__", "--"))
    )


@pytest.mark.parametrize("name", PARAMETERS)
def test_the_python_names_and_their_parameters_in_order(name):
    wanted = PARAMETERS[name].split()
    assert list(inspect.signature(attrgetter(name)(fairseq_formality)).parameters)[: len(wanted)] == wanted


def test_the_error_is_a_value_error():
    assert issubclass(fairseq_formality.FormalityError, ValueError)


def test_a_version_1_checkpoint_decodes_a_version_1_data_folder(tmp_path):
    flags = ["--target-style polite --beam 1 --filter-nbest --style-classifier", V1 / "classifier.pt"]
    log = write(tmp_path / "log", [generate_log(V1 / "data", V1 / "model.pt", *flags)])
    assert formality("collect", log, "--data", V1 / "data", "--target-style", "polite").lines[1::2] == WRITTEN


def test_training_goes_on_from_them(tmp_path):
    size = "--encoder-embed-dim 16 --encoder-ffn-embed-dim 16 --encoder-attention-heads 2 --decoder-attention-heads 2"
    flags = [
        size,
        "--formality-aug additive --max-update 401 --lr 1e-7 --reset-lr-scheduler --restore-file",
        V1 / "model.pt",
    ]
    model = train(V1 / "data", tmp_path, toy.HYBRID, *flags, "--style-classifier", V1 / "classifier.pt")
    assert generate(V1 / "data", model, "--target-style polite --beam 1")[1::2] == WRITTEN


def test_a_version_1_model_folder_rewrites_and_labels(tmp_path):
    assert fairseq_formality.Rewriter(V1 / "model", precision="fp32").rewrite(SOURCES, "polite") == WRITTEN
    assert (
        formality("label", "--model", V1 / "model", write(tmp_path / "a", SOURCES + WRITTEN)).lines
        == ["casual"] * 2 + ["polite"] * 2
    )
