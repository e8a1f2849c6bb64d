"""Hidden checks for ex24. Each bug is a stored mistake of the exercise that it names."""

from loaderlab.course.bug_hunt import bug_hunt

WINDOWS = {
    "window_length_one_more": "the length is wrong",
    "window_target_inside": "the target is the wrong value",
    "window_target_sliced": "a sample has the wrong shape",
    "window_float32": "a sample has the wrong dtype",
    "window_wraps_around": "an index past the end does not raise",
    "window_negative_unchecked": "a negative index gives a wrong sample",
    "window_shared_buffer": "a read changes an earlier sample",
    "window_no_room": "a series that is too short is accepted",
}
CACHE = {
    "never_caches": "a cached sample is loaded again",
    "loads_up_front": "building it loads samples",
    "copies_hits_only": "a caller can change what is cached",
    "copies_one_level": "only part of a sample is protected from the caller",
    "one_too_many": "the limit is not kept",
    "first_in_first_out": "the wrong sample is dropped",
    "cache_in_class": "instances share something",
}
SPLITS = {
    "prepare_fits_first": "held-out features reach the statistics",
    "prepare_target_leaks": "held-out targets reach the statistics",
    "prepare_own_stats": "the parts are scaled differently",
    "prepare_largest_part": "the statistics come from the wrong part",
    "prepare_fixed_seed": "the seed is ignored",
    "split_rounds_down": "a row is lost",
    "normalized_in_place": "the caller's data is changed",
}

globals().update(
    bug_hunt(__file__, "check_windows", of="ex3.WindowDataset", bugs=WINDOWS, points=1.5),
    **bug_hunt(__file__, "check_cache", of="ex6.CachedDataset", bugs=CACHE, points=2),
    **bug_hunt(__file__, "check_splits", of="ex4.prepare_splits", bugs=SPLITS, points=2),
)
