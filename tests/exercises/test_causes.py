"""The sample course's grades read as an instructor would have them."""

import pytest
import torch

from support.findings import changed, gist, graded, mistake, task_share

pytestmark = pytest.mark.filterwarnings("ignore:Length of split", "ignore:sample . is left out")

SAMPLE = "return self.series[start : start + self.w], self.series[start + self.w]"
STORED = "self.w = w\n"
FLOAT64 = "_mean_and_scale(torch.stack(xs)), *_mean_and_scale(torch.stack(ys))"


@pytest.mark.parametrize(
    ("name", "stem", "task", "score"),
    [
        ("ex4", "prepare_fits_first", "prepare_splits", 38.4),
        ("ex4", "split_contiguous", "split_dataset", 42.6),
        ("ex3", "window_target_inside", "WindowDataset", 19.4),
        ("ex8", "evaluate_no_eval", "evaluate", 36.8),
        ("ex12", "gpu_last_not_awaited", "Prefetcher", 36.8),
    ],
)
def test_missing_the_point_costs_most_of_the_task(name, stem, task, score):
    result = graded(name, mistake(name, stem))
    assert [found[:2] for found in gist(result)] == [(task, "core")]
    assert (result.score, task_share(result, task)) == (score, pytest.approx(0.4))


@pytest.mark.parametrize(
    ("name", "change", "task", "score"),
    [
        ("ex4", (FLOAT64, FLOAT64.replace("s))", "s).double())")), "fit_stats", 47.4),
        ("ex3", (SAMPLE, SAMPLE + ".item()"), "WindowDataset", 27.4),
    ],
)
def test_right_values_in_the_wrong_form_are_one_slip(name, change, task, score):
    result = graded(name, changed(name, change))
    assert [found[:2] for found in gist(result)] == [(task, "slip")]
    assert result.score == score


def test_constants_earn_at_most_15_percent():
    window = SAMPLE, "return torch.zeros(self.w), torch.tensor(0.0)"
    forecast = "self.series[start:split], self.series[split : split + self.horizon]"
    constant = forecast, "torch.zeros(self.w), torch.zeros(self.horizon)"
    result = graded("ex3", changed("ex3", window, constant))
    assert 0 < result.score <= 0.15 * result.max_score + 1e-6
    assert len(result.findings) == 2


@pytest.mark.parametrize(
    ("change", "found"),
    [
        (
            (
                STORED,
                STORED + "        self.f = None if series.is_floating_point() else lambda: 0\n",
            ),
            ("WindowDataset", "edge", "cannot-pickle"),
        ),
        (
            (
                "range(len(self))[index] * self.stride",
                "self.stride * (range(len(self))[index] if self.series.ndim == 1 or index >= 0 "
                "else index)",
            ),
            ("ForecastDataset", "edge", "negative-index"),
        ),
        (
            (
                STORED,
                STORED + "        if not series.is_contiguous():\n"
                "            self.windows = series.unfold(0, w, 1).contiguous()\n",
            ),
            ("WindowDataset", "edge", "windows-copied"),
        ),
    ],
)
def test_a_rule_broken_on_one_kind_of_input_alone_loses_points(change, found):
    assert gist(graded("ex3", changed("ex3", change))) == [found]


@pytest.mark.parametrize(
    ("name", "stem", "diagnosis"),
    [
        ("ex5", "noisy_reseeds_numpy", "global-reseeded"),
        ("ex8", "train_sums_losses", "graph-kept"),
        ("ex9", "image_next_if_damaged", "error-swallowed"),
        ("ex9", "image_label_from_target", "link-resolved"),
        ("ex10", "buffer_any_error_ends", "error-swallowed"),
        ("ex10", "stream_default_encoding", "default-encoding"),
    ],
)
def test_a_bug_from_a_public_report_loses_points(name, stem, diagnosis):
    assert [found[1:] for found in gist(graded(name, mistake(name, stem)))] == [("edge", diagnosis)]


READ = "x, y = self.base[index]"
GUARDED = (
    f"try:\n            {READ}\n        except OSError:\n            x, y = self.base[index - 1]"
)


@pytest.mark.parametrize(
    ("name", "change", "found"),
    [
        ("ex4", (READ, GUARDED), ("NormalizedDataset", "edge", "error-swallowed")),
        ("ex5", (READ, GUARDED), ("TransformDataset", "edge", "error-swallowed")),
        (
            "ex2",
            ("pd.read_csv(path", "pd.read_csv(__import__('io').StringIO(open(path).read())"),
            ("CSVDataset", "edge", "default-encoding"),
        ),
        (
            "ex11",
            ("self.images = images", "self.images = images; torch.manual_seed(torch.seed() % 99)"),
            ("ImageCaptionDataset", "edge", "global-reseeded"),
        ),
        (
            "ex1",
            ("self.n = n", "self.n = n; torch.set_grad_enabled(False)"),
            ("SquaresDataset", "edge", "setting-changed"),
        ),
    ],
)
def test_those_kinds_of_bug_lose_points_in_other_exercises_too(name, change, found):
    with torch.enable_grad():
        assert gist(graded(name, changed(name, change))) == [found]


@pytest.mark.parametrize(
    ("name", "change", "found"),
    [
        (
            "ex23",
            ("return None\n", "return self[(position + 1) % len(self)]\n"),
            ("SkipBroken", "core", "sample-replaced"),
        ),
        ("ex23", ('\\n").decode()', '\\n")'), ("RecordFile", "slip", "wrong-type")),
        (
            "ex23",
            ("return parts", "return [__import__('numpy').array(p, int) for p in parts]"),
            ("group_split", "slip", "wrong-type"),
        ),
        (
            "ex22",
            ("self.seed, self.epoch = seed, 0", "self.seed, self.epoch = abs(hash(f'{seed}')), 0"),
            ("BucketBatchSampler", "core", "string-hash"),
        ),
    ],
    ids=["recurses on a later input", "bytes for text", "arrays for lists", "hashes its seed"],
)
def test_one_fault_of_part_two_makes_one_finding(name, change, found):
    assert gist(graded(name, changed(name, change))) == [found]


def test_a_sampler_whose_iter_gives_no_iterator_does_none_of_its_job():
    result = graded("ex21", changed("ex21", ("iter(self.indices)", "self.indices")))
    assert len(result.findings) == 1
    assert round(task_share(result, "EvalSampler"), 2) <= 0.15


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("ex21", 'f"{seed} {epoch}"', "seed * epoch"),
        ("ex22", "_shuffled(len(self), self.seed,", "_shuffled(len(self), 0, self.seed *"),
    ],
)
def test_a_seed_times_the_epoch_is_one_fault(name, old, new):
    assert [found[1:] for found in gist(graded(name, changed(name, (old, new))))] == [
        ("core", "epoch-ignored")
    ]


@pytest.mark.parametrize(
    ("name", "task", "last_line"),
    [
        ("ex10", "ShuffleBuffer", "list(islice(ds, 3000))"),
        ("ex21", "EvalSampler", "list(islice(sampler2, 13))"),
        ("ex22", "ResumableSampler", "[list(islice(sampler, 7)) for _ in range(3)]"),
    ],
)
def test_an_endless_pass_is_one_fault_and_its_example_ends(name, task, last_line):
    endless = "lambda self: islice(cycle(once(self)), 100_000)"  # bounded, should an example not be
    patch = f"once = {task}.__iter__\n{task}.__iter__ = {endless}\n"
    result = graded(name, f"{changed(name)}from itertools import cycle, islice\n{patch}")
    (finding,) = result.findings
    assert (finding.task, finding.gravity, finding.replay) == (task, "core", "")
    assert finding.example.splitlines()[-1] == last_line


AS_DICT = "lambda self, i: dict(enumerate(right(self, i)))"


@pytest.mark.parametrize(
    ("name", "method", "wrong", "diagnosis"),
    [
        ("ex9", "ImageFolderDataset.__len__", "lambda self: 0", None),
        ("ex9", "ImageFolderDataset.__getitem__", AS_DICT, "not-a-pair"),
        ("ex11", "ImageCaptionDataset.__getitem__", AS_DICT, "sample-form"),
        (
            "ex10",
            "ShuffleBuffer.__iter__",
            "lambda self: (item for item in right(self) for _ in range(2))",
            "items-lost-or-repeated",
        ),
        (
            "ex22",
            "BucketBatchSampler.__iter__",
            "lambda self: (batch.sort() for batch in map(list, right(self)))",
            "not-each-once",
        ),
        ("ex22", "BucketBatchSampler.__len__", "lambda self: right(self) + 1", None),
        (
            "ex22",
            "BatchedReads.__getitem__",
            "lambda self, i: right(self, 0 * range(len(self))[i])",
            None,
        ),
    ],
)
def test_a_method_that_is_plainly_wrong_is_one_finding(name, method, wrong, diagnosis):
    result = graded(name, f"{changed(name)}right = {method}\n{method} = {wrong}\n")
    assert gist(result) == [(method.partition(".")[0], "core", diagnosis)]
