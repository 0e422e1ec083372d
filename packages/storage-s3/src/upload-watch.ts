const PROBE_AFTER_MS = 2000;
/** Slower than this, an upload is taken for stuck even though the server answers. */
const MIN_BYTES_PER_MS = 8;
const MAX_PATIENCE_MS = 600_000;

/**
 * The system's send buffers swallow uploads whole, and S3 says nothing until it has the last byte. So on a slow uplink
 * a few megabytes look like silence. While uploads wait, a small request now and then tells slow from gone.
 */
export class UploadWatch {
  private uploads = 0;
  private bytes = 0;
  private patienceMs = 0;
  private probing = false;
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly probe: () => Promise<unknown>) {}

  /** Whether the uploads may still be on their way out, when sending them again would only slow them. */
  get mayBeSending(): boolean {
    return this.patienceMs > 0;
  }

  async during<T>(bytes: number, upload: Promise<T>): Promise<T> {
    this.count(1, bytes);
    try {
      return await upload;
    } finally {
      this.count(-1, -bytes);
    }
  }

  private count(uploads: number, bytes: number): void {
    this.uploads += uploads;
    this.bytes += bytes;
    this.patienceMs = Math.min(this.bytes / MIN_BYTES_PER_MS, MAX_PATIENCE_MS);
    clearInterval(this.timer);
    if (this.uploads > 0) this.timer = setInterval(() => this.tick(), PROBE_AFTER_MS);
  }

  private async tick(): Promise<void> {
    this.patienceMs -= PROBE_AFTER_MS;
    if (this.probing || this.patienceMs < 0) return;
    this.probing = true;
    // The uploads report any failure.
    await this.probe().catch(() => {});
    this.probing = false;
  }
}
