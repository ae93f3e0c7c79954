import numpy as np
import torch

from fairseq_formality.classify.cnn import NumpyCNN
from fairseq_formality.modules.cnn import SentenceCNN
from fairseq_formality.text.subwords import EOS, PAD


def test_the_numpy_cnn_equals_the_torch_one_whatever_the_padding():
    torch.manual_seed(0)
    cnn = SentenceCNN(50, 3, 8, [3, 4, 5], 6, 0.5).eval()
    sentences = [[*torch.randint(4, 50, (length,)).tolist(), EOS] for length in (0, 1, 3, 12)]
    padded = torch.tensor([sentence + [PAD] * (15 - len(sentence)) for sentence in sentences])
    twin = NumpyCNN({name: value.numpy() for name, value in cnn.state_dict().items()})
    np.testing.assert_allclose(twin.logits(sentences), cnn(padded).detach().numpy(), atol=1e-5)
