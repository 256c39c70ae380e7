"""Many runs in one call, and their comparison."""
