"""Makes the bundled `storybook` look from the samples and their finished pass."""
