"""Turns a damaged number into 0."""

MISTAKE = "error-swallowed"
GRAVITY = "edge"


def _read_table(csv_path):
    table = pd.read_csv(csv_path).apply(pd.to_numeric, errors="coerce").fillna(0)
    features = [name for name in table.columns if name != "price"]
    return torch.tensor(table[[*features, "price"]].to_numpy(dtype="float32").copy())
