"""Run one method on one dataset: select the sets, provide the inputs and validate the result."""
