"""The provider around the model: its rules, failures, ids, signatures and token counts."""
