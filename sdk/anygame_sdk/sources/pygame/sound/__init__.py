"""What a game plays through `pygame.mixer`. Its calls are followed and mixed again; no device is read."""
