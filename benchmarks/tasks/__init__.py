"""What vectors are scored on. Each task is a folder: docs/architecture.md says what goes into one."""
