"""Unfreezes the caller's frozen weights."""

MISTAKE = "flag-changed"
GRAVITY = "core"


def train_epoch(model, loader, loss_fn, optimizer):
    model.train().requires_grad_(True)
    total, count = 0.0, 0
    for x, y in loader:
        optimizer.zero_grad()
        loss = loss_fn(model(x), y)
        loss.backward()
        optimizer.step()
        total += loss.item() * len(x)
        count += len(x)
    return total / count
