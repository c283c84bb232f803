"""What a scenario and a subject consist of: plain models, which `loading` fills from files."""
