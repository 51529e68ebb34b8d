"""Read and write run directories: the result store and the manifest."""
