"""Allows only a deviation that divides by n - 1."""

MISTAKE = "rejects-a-right-one"


def check_splits(prepare_splits):
    rows = [(torch.tensor([float(i)]), torch.tensor([float(i)])) for i in range(8)]
    train, _ = prepare_splits(rows, [0.5, 0.5], 0)
    assert (_table(train).std(dim=0) - 1).abs().max() < 1e-3
