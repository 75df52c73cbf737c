"""What several pages share: priors, data, wording and common views."""
