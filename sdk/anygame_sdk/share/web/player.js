// Each frame of a video has the game at its top left, and views in other cells. It is copied once and then
// cut, so both sides always show the same moment. Nothing reads pixels back, which a page on disk may not do.

const data = JSON.parse(document.getElementById("data").textContent);
const element = (id) => document.getElementById(id);
const [width, height] = data.size;
const lastFrame = data.starts.length - 2;

function sized(canvas, [width, height]) {
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  return canvas.getContext("2d");
}

class Player {
  frame = 0; // the one on screen
  goal = null; // the one that a seek is on its way to
  playing = false;
  #video = element("video");
  #whole = document.createElement("canvas");
  #cell = null; // the chosen view's
  #request = 0;
  #started = false;

  constructor(onChange, onFailure) {
    const video = this.#video;
    this.onChange = onChange;
    const poster = new Image();
    poster.onload = () => this.#started || this.#draw(poster, 0, data.cells[0]);
    poster.src = "poster.jpg";
    video.onerror = onFailure;
    video.onloadedmetadata = () => {
      this.#watch();
      this.seek(this.goal);
    };
    video.onseeked = () => {
      if (video.seeking) return;
      this.goal = null;
      if (video.paused) this.#present(video.currentTime);
    };
    // The system, too, may pause a video or resume it.
    video.onplay = video.onpause = () => this.#setPlaying(!video.paused);
  }

  show(view) {
    const isLoaded = this.#cell?.file === data.cells[view].file;
    this.#cell = data.cells[view];
    if (!isLoaded || this.#video.error) {
      this.goal ??= this.frame;
      this.#video.src = this.#cell.file;
      if (this.playing) this.play();
    } else if (this.goal === null) this.#draw(this.#video, this.frame, this.#cell);
  }

  play() {
    this.#setPlaying(true);
    this.#video.play().catch((error) => error.name === "AbortError" || this.#setPlaying(false));
  }

  pause() {
    this.#setPlaying(false);
    this.#video.pause();
  }

  seek(frame) {
    this.goal = Math.max(0, Math.min(frame, lastFrame));
    const middle = (data.starts[this.goal] + data.starts[this.goal + 1]) / 2;
    if (this.#video.readyState) this.#video.currentTime = middle / 1000;
    this.onChange();
  }

  #setPlaying(playing) {
    this.playing = playing;
    this.onChange();
  }

  #watch() {
    this.#video.cancelVideoFrameCallback(this.#request);
    this.#request = this.#video.requestVideoFrameCallback((_, { mediaTime }) => {
      this.#watch();
      if (this.goal === null) this.#present(mediaTime);
    });
  }

  #present(seconds) {
    let [low, high] = [0, lastFrame];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if (data.starts[middle] <= seconds * 1000 + 0.5) low = middle;
      else high = middle - 1;
    }
    this.#started = true;
    this.#draw(this.#video, low, this.#cell);
  }

  #draw(source, frame, { size, corner: [x, y] }) {
    sized(this.#whole, [x + size[0], y + size[1]]).drawImage(source, 0, 0);
    sized(element("before"), size).drawImage(this.#whole, 0, 0);
    sized(element("after"), size).drawImage(this.#whole, -x, -y);
    this.frame = frame;
    this.onChange();
  }
}
