"""Pure judgement: observation -> verdict -> history. No file, clock or process."""
