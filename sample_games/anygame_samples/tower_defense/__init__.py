"""Tower defense: hold the castle for fifteen waves. An ordinary pygame game that never calls the SDK."""
