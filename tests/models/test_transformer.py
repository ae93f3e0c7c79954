import pytest
from commands import set_up


@pytest.mark.parametrize(
    ("flags", "size"),
    [
        ("--task hybrid_transfer --arch transformer_hybrid", (2, 256, 1024, 4, 0.1)),
        ("--task formality_recon --arch transformer_formality_aug", (1, 512, 2048, 8, 0.1)),
        (
            "--task hybrid_transfer --arch transformer_hybrid --encoder-layers 3 --decoder-layers 3 "
            "--encoder-embed-dim 64 --dropout 0.3",
            (3, 64, 1024, 4, 0.3),
        ),
    ],
)
def test_the_papers_sizes_and_the_size_flags(data, flags, size):
    model = set_up(data, flags)[1]
    for side in (model.encoder, model.decoder):
        layer = side.layers[0]
        found = (layer.fc1.in_features, layer.fc1.out_features, layer.self_attn.num_heads, layer.dropout_module.p)
        assert (len(side.layers), *found) == size


def test_the_cnn_has_the_papers_filters(data):
    cnn = set_up(data, "--task style_classification --arch style_cnn")[1].cnn
    assert (cnn.widths, [bank.out_features for bank in cnn.filters], cnn.dropout.p) == ([3, 4, 5], [100] * 3, 0.5)
