"""The corpus side of an audit: a scan, a shard of one, or a merge of shards."""

from ..errors import InputError
from ..matcher import Matcher
from ..measure.overlap.tally import Tally
from ..options import Options
from ..read.corpus.formats import has_fields
from ..read.corpus.listing import Listing, list_corpus
from ..shapes import mismatch
from .manifest import Account, Written
from .output_folder import OutputFolder
from .scanning import Scan
from .section import scan_section
from .work import listed_files, share_of
lazy from ..report.types.leaks import CleanOutput, CorpusScan
lazy from .cleaning import complete, copy_pipes, write_files
lazy from .parts import job_of, merge_parts, part_json


def run_scan(
    matcher: Matcher, options: Options, into: Tally
) -> tuple[list[str], CorpusScan, CleanOutput | None]:
    """Adds the findings to a tally. Returns the files' names, and the report's sections."""
    cleaned, missing = None, list[str]()
    if options.merge:
        tally, listing, missing, written = merge_parts(options.merge, matcher)
        Scan(matcher, options).closed(tally)
        if options.clean_output:
            cleaned = _complete_shards(matcher, options, tally, listing, written, missing)
    else:
        listing = _listed(options)
        if options.clean_output:
            tally, cleaned = _clean(matcher, options, listing, options.clean_output)
        else:
            tally = Scan(matcher, options).of(dict(enumerate(listing.files)))
    section = scan_section(tally, listing, matcher.benchmark.items, missing, options.fail_on)
    into.merge(tally)
    return [file.name for file in listing.files], section, cleaned


def _clean(matcher: Matcher, options: Options, listing: Listing, path: str) -> tuple[Tally, CleanOutput]:
    folder = OutputFolder(path, listing.files, options.corpus or [])
    with folder.claimed():
        copy_pipes(listing, folder)
        files = dict(enumerate(listing.files))
        tally = Scan(matcher, options).of(files)
        outcomes = write_files(files, tally, matcher, options.remove, folder)
        return tally, complete(
            Account(listing, tally, matcher.benchmark.items, options.remove, outcomes), folder
        )


def _complete_shards(
    matcher: Matcher,
    options: Options,
    tally: Tally,
    listing: Listing,
    written: Written | None,
    missing: list[str],
) -> CleanOutput | None:
    if not written:
        raise InputError(
            "--clean-output: the parts are from shards that cleaned nothing; give it to them too"
        )
    if "remove" in options.given and options.remove != written.remove:
        raise mismatch("--remove", options.remove, f"{written.remove!r}, as the shards had")
    folder = OutputFolder(options.clean_output or "", listing.files, written.roots)
    account = Account(listing, tally, matcher.benchmark.items, written.remove, sorted(written.outcomes))
    return None if missing else complete(account, folder)


def scan_shard(matcher: Matcher, options: Options) -> str:
    """The text of the part to save. A shard that cleans takes whole files, so that each is written once."""
    roots, (shard, shards) = options.corpus or [], options.shard
    listing = _listed(options)
    for file in listing.files:
        if file.size is None:
            raise InputError(f"--shard: {file.name} is a pipe, expected files that every shard can read")
    if not options.clean_output:
        tally = Scan(matcher, options).of_shard(dict(enumerate(listing.files)), *options.shard)
        return part_json(tally, listing, options.shard, matcher, None)
    folder = OutputFolder(
        options.clean_output, listing.files, roots, job_of(listing, matcher, shards, options.remove)
    )
    files = {
        entry.number: entry.file
        for entry in share_of(listed_files(dict(enumerate(listing.files))), shard, shards)
    }
    with folder.claimed():
        tally = Scan(matcher, options).of(files)
        written = Written(roots, options.remove, write_files(files, tally, matcher, options.remove, folder))
    return part_json(tally, listing, options.shard, matcher, written)


def _listed(options: Options) -> Listing:
    listing = list_corpus(options.corpus or [])
    if options.corpus_field and listing.files and not any(map(has_fields, listing.files)):
        raise InputError("--corpus-field has no effect: the corpus is running text, which has no fields")
    return listing
