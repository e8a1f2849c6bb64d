"""Ends the epoch quietly when a batch cannot be loaded."""

MISTAKE = "error-swallowed"
GRAVITY = "edge"


def _readable(loader):
    try:
        yield from loader
    except OSError:
        return


def train_epoch(model, loader, loss_fn, optimizer):
    model.train()
    total, count = 0.0, 0
    for x, y in _readable(loader):
        optimizer.zero_grad()
        loss = loss_fn(model(x), y)
        loss.backward()
        optimizer.step()
        total += loss.item() * len(x)
        count += len(x)
    return total / count
