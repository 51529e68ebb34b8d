"""Data types shared by all stages. Each is validated once, on construction."""
