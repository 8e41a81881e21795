"""What a policy asks for on top of the protections: modes, rules, steps and hosts."""
