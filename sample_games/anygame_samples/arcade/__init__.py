"""What the sample games share. Nothing here imports the SDK."""

Color = tuple[int, int, int]

WINDOW = (640, 360)
FPS = 60
STEP = 1 / FPS  # seconds of play in one step: fixed, so that a seed replays exactly
FLASH_SECONDS = 0.08
RESTART_SECONDS = 3.0  # how long an autopilot leaves the result on screen

WHITE: Color = (255, 255, 255)
GOLD: Color = (255, 214, 80)
RED: Color = (255, 105, 97)
GREEN: Color = (120, 230, 110)
GREY: Color = (196, 202, 214)
