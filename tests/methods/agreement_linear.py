"""The linear-model tests against limma and EnrichmentBrowser."""

from tests.agreement import Comparison

ESTIMATED = ("statistic", "p_value", "correlation")
MIXED = {"alternative": "mixed"}


def create_rotation_comparisons(method, statistic):
    """Return the two-sided and mixed comparisons. romer is compared on `p_up` and `p_down`."""
    two_sided = ("p_up", "p_down") if method == "romer" else ("p_value",)
    return [
        Comparison(
            method,
            f"{method}_{statistic}{suffix}",
            {"statistic": statistic, **options},
            exact=("statistic",),
            random=columns,
            permutations=1999,
        )
        for suffix, options, columns in [("", {}, two_sided), ("_mixed", MIXED, ("p_value",))]
    ]


COMPARISONS = [
    Comparison("ora", "ora"),
    Comparison("ora", "ora_annotated", {"universe": "annotated"}),
    Comparison("camera", "camera", {"correlation": 0.01}),
    Comparison("camera", "camera_estimated", {"correlation": "estimate"}, ESTIMATED),
    Comparison("camera", "camera_ranks", {"ranks": True, "correlation": 0.01}),
    Comparison(
        "camera", "camera_ranks_estimated", {"ranks": True, "correlation": "estimate"}, ESTIMATED
    ),
    Comparison("fry", "fry"),
    Comparison("fry", "fry_mixed", MIXED, ("p_value",)),
    *(
        comparison
        for name in ["mean", "floormean", "mean50", "msq"]
        for comparison in create_rotation_comparisons("roast", name)
    ),
    *(
        comparison
        for name in ["mean", "floormean", "mean50"]
        for comparison in create_rotation_comparisons("romer", name)
    ),
]
