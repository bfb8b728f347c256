"""The gRPC service. It knows backends only through `anygame_server.backend` and the registry."""
