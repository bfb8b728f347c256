from anygame_cli import main

main(prog_name="agr")
