from anygame_sdk.cli import main

main(prog_name="agr")
