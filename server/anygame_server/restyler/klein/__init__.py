"""FLUX.2 klein, the image model behind `agr art generate --provider klein`."""
