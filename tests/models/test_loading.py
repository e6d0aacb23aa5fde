import shutil

import pytest
import torch

from knowqa_engine import ModelUnavailable
from knowqa_engine.models.loading import choose_device


def test_a_gpu_that_torch_has_no_kernels_for_is_not_chosen(monkeypatch, caplog):
    def ones(*_, **__):
        raise RuntimeError("CUDA error: no kernel image is available for execution on the device\nSee the docs.")

    monkeypatch.setattr(shutil, "which", lambda name: name)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch, "ones", ones)
    assert choose_device("auto") == "cpu"
    assert "no kernel image" in caplog.text
    with pytest.raises(ModelUnavailable, match="no kernel image"):
        choose_device("cuda")
