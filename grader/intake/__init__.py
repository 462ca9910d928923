"""Turn what people upload into submissions. Nothing is unpacked to disk, so no path can escape."""
