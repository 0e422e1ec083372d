import type { ListObjectVersionsCommandOutput } from "@aws-sdk/client-s3";

export interface Version {
  Key: string | undefined;
  VersionId: string | undefined;
}

/** What a bucket keeps of deleted and replaced objects. Markers go last: without its marker, an object comes back. */
export function oldVersions(pages: ListObjectVersionsCommandOutput[]): { versions: Version[]; markers: Version[] } {
  const named = ({ Key, VersionId }: Partial<Version>): Version => ({ Key, VersionId });
  return {
    versions: pages.flatMap(({ Versions = [] }) => Versions.filter(({ IsLatest }) => IsLatest === false).map(named)),
    markers: pages.flatMap(({ DeleteMarkers = [] }) => DeleteMarkers.map(named)),
  };
}

export const KEEPS_VERSIONS =
  "the bucket keeps old versions, and refused to list or delete them. The credentials need s3:ListBucketVersions and " +
  "s3:DeleteObjectVersion, and no object lock may hold them.";
