"""The entry point."""


def main() -> None:
    # Imported here, so that even an early Ctrl-C prints no traceback.
    try:
        from typeind.cli import run

        run()
    except KeyboardInterrupt:
        raise SystemExit(1) from None


if __name__ == "__main__":
    main()
