"""AMD GPUs: code objects for the HIP runtime. They have never run on hardware."""
