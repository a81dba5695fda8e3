#!/usr/bin/env python
"""Train or score a textdet2 model from a config file, with Detectron2's usual flags."""

import argparse
import sys

from detectron2.config import CfgNode
from detectron2.engine import default_argument_parser, default_setup
from detectron2.utils import comm
from detectron2.utils.logger import setup_logger

from textdet2 import InputError, get_config
from textdet2.engine.launch import launch
from textdet2.engine.trainer import Trainer


def main(cfg: CfgNode, args: argparse.Namespace) -> None:
    if not (args.eval_only or args.resume):
        Trainer.check_folder_is_free(cfg)
    if args.resume and not args.eval_only:
        cfg = Trainer.resumed_config(cfg)  # before the next line replaces the run's config.yaml
    default_setup(cfg, args)
    setup_logger(cfg.OUTPUT_DIR, comm.get_rank(), name="textdet2")
    if args.eval_only:
        Trainer.test(cfg, Trainer.build_model(cfg))
    else:
        Trainer(cfg, resume=args.resume).train()


if __name__ == "__main__":
    parser = default_argument_parser()
    parser.set_defaults(dist_url="auto")
    args = parser.parse_args()
    if not args.config_file:
        parser.error("--config-file is required")
    try:
        cfg = get_config(args.config_file, args.opts)
        launch(
            main,
            (cfg, args),
            cuda=cfg.MODEL.DEVICE.startswith("cuda"),
            processes=args.num_gpus,
            machines=args.num_machines,
            machine_rank=args.machine_rank,
            url=args.dist_url,
        )
    except KeyboardInterrupt:
        sys.exit("interrupted; add --resume to go on")
    except InputError as error:
        sys.exit(f"error: {error}")
