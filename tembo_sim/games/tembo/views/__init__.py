"""What users' policies are shown of Tembo."""
