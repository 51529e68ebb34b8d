import numpy as np

from benchbench import register


@register.evaluator(needs=["p_value"], gives=["mean_log_p_value"])
def mean_log_p_value(results):
    """Return a metric that, unlike a rejection rate, changes with every p-value."""
    return np.log(results["p_value"]).groupby(results["trial"]).mean()
