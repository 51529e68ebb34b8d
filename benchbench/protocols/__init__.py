"""Protocol plugins: preprocessing and resampling steps that derive trials from a dataset."""
