"""A picture that capture keeps is shared between threads."""

from concurrent.futures import ThreadPoolExecutor

from anygame_sdk.sources.pygame import native
from anygame_sdk.sources.pygame.pictures import FrozenSurface


def test_it_can_be_blitted_while_another_thread_asks_whether_it_is_opaque():
    surface, canvas = native.transparent((600, 600)), native.opaque((8, 8))
    surface.fill((9, 9, 9, 255))
    with ThreadPoolExecutor(1) as pool:
        answers = pool.submit(lambda: [FrozenSurface(surface).opaque for _ in range(20)])
        while not answers.done():
            native.blit(canvas, surface, (0, 0))
    assert all(answers.result())
