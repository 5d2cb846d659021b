"""Study files, and the jobs that they stand for."""
