import { randomUUID } from "node:crypto";
import { CreateBucketCommand, S3Client } from "@aws-sdk/client-s3";
import type { Backend } from "../servers.ts";
import { launch } from "./launch.ts";

export interface MinioBackend extends Backend {
  endpoint: string;
  bucket: string;
  /** The administrator's. */
  client: S3Client;
}

/** With a certificate, it serves only TLS. */
export async function startMinio(tls?: { cert: string; key: string }): Promise<MinioBackend> {
  process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED = "true";
  process.env.AWS_EC2_METADATA_DISABLED = "true";
  const credentials = { accessKeyId: "test-access-key", secretAccessKey: randomUUID() };
  const bucket = "memory";
  const endpointAt = (port: number) => `${tls ? "https" : "http"}://127.0.0.1:${port}`;
  const connect = (port: number) =>
    new S3Client({
      endpoint: endpointAt(port),
      region: "us-east-1",
      forcePathStyle: true,
      credentials,
      maxAttempts: 1,
      requestHandler: { httpsAgent: { ca: tls?.cert } },
    });
  const { ports, stop } = await launch({
    program: "minio",
    ports: 1,
    files: tls && { "certs/public.crt": tls.cert, "certs/private.key": tls.key },
    env: {
      MINIO_UPDATE: "off",
      MINIO_BROWSER: "off",
      MINIO_ROOT_USER: credentials.accessKeyId,
      MINIO_ROOT_PASSWORD: credentials.secretAccessKey,
    },
    commands: ([port], bind) => [["server", "objects", "--address", `${bind}:${port}`, "--certs-dir", "certs"]],
    check: ([port]) => connect(port).send(new CreateBucketCommand({ Bucket: bucket })),
  });
  const endpoint = endpointAt(ports[0]);
  const env = {
    AWS_ACCESS_KEY_ID: credentials.accessKeyId,
    AWS_SECRET_ACCESS_KEY: credentials.secretAccessKey,
    AWS_EC2_METADATA_DISABLED: "true",
  };
  let stores = 0;
  return {
    endpoint,
    bucket,
    client: connect(ports[0]),
    stop,
    remote: () => ({ url: `s3://${bucket}/store-${++stores}?endpoint=${endpoint}&region=us-east-1`, env }),
  };
}
