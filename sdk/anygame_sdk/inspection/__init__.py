"""What capture found in a clip, as plain data and as a contact sheet."""
