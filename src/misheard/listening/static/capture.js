// Runs on the audio thread, and hands every block of microphone samples to the page.

registerProcessor(
  "capture",
  class extends AudioWorkletProcessor {
    process([channels]) {
      if (channels.length) this.port.postMessage(channels);
      return true;
    }
  },
);
