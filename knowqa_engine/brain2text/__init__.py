"""The Brain2Text pipeline (Artemov et al.): answers from counts of a memory's words, with no pretrained reader."""
