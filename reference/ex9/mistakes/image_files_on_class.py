"""Keeps its list of files on the class, where the next dataset replaces it."""

MISTAKE = "state-carried-over"
GRAVITY = "core"


class ImageFolderDataset:
    def __init__(self, root, transform=None, extensions=(".jpg", ".jpeg", ".png")):
        folders = [entry for entry in _visible(Path(root)) if entry.is_dir()]
        self.classes = [folder.name for folder in folders]
        self.class_to_idx = {name: label for label, name in enumerate(self.classes)}
        ImageFolderDataset.files = [
            (path, label)
            for label, folder in enumerate(folders)
            for path in _visible(folder)
            if _is_image(path, extensions)
        ]
        self.transform = transform
