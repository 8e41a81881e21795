"""The gate: an agent's tool call goes in, a decision comes out."""
